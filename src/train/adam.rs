//! Kingma and Ba's optimiser.

#[derive(Clone, PartialEq)]
pub struct Adam {
    pub parameters: Vec<f32>,
    /// Running means of each gradient and of its square.
    pub moments: Vec<[f32; 2]>,
    pub steps: u32,
}

#[derive(Clone, Copy)]
pub struct AdamSettings {
    /// What each step keeps of the two means.
    pub decays: [f32; 2],
    /// Slopes much smaller than this move nothing.
    pub epsilon: f32,
}

impl Adam {
    pub fn new(parameters: Vec<f32>) -> Adam {
        Adam { moments: vec![[0.0; 2]; parameters.len()], parameters, steps: 0 }
    }

    pub fn step(
        &mut self,
        settings: AdamSettings,
        gradients: &[f32],
        rates: impl Iterator<Item = f32>,
    ) {
        self.steps += 1;
        let AdamSettings { decays, epsilon } = settings;
        let [mean_bias, square_bias] = decays.map(|decay| 1.0 - decay.powi(self.steps as i32));
        for (((parameter, [mean, square]), rate), gradient) in
            self.parameters.iter_mut().zip(&mut self.moments).zip(rates).zip(gradients)
        {
            *mean += (gradient - *mean) * (1.0 - decays[0]);
            *square += (gradient * gradient - *square) * (1.0 - decays[1]);
            *parameter -= rate * (*mean / mean_bias) / ((*square / square_bias).sqrt() + epsilon);
        }
    }
}
